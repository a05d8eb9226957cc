# What the HTML pages carry.
