# What the energy code links against.
