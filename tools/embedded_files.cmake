# What the library carries as text.
embed(vs_embedded_prelude_cl cl/prelude.cl)
embed(vs_embedded_prelude_cuh cuda/prelude.cuh)
embed(vs_embedded_sphere_grid cl/sphere_grid.h cl/sphere_grid.cl)
embed(vs_embedded_hardbody_grid cl/hardbody_grid.h cl/hardbody_grid.cl)
embed(vs_embedded_potential_grid cl/potential_grid.h cl/potential_grid.cl)
embed(vs_embedded_landscape cl/potential_grid.h cl/site_potentials.h cl/basins.h cl/brick_weights.h
      cl/primitives.cl cl/spline.cl cl/site_energy.cl cl/site_potentials.cl cl/basins.cl cl/saddle_lists.cl
      cl/brick_weights.cl cl/helium.cl)
embed(vs_embedded_pores cl/triple.h cl/clearance.h cl/pore_samples.h cl/triple.cl cl/clearance.cl
      cl/pore_size.cl cl/pore_samples.cl)
embed(vs_embedded_geometry cl/triple.h cl/clearance.h cl/windows.h cl/faces.h cl/triple.cl
      cl/clearance.cl cl/ascent.cl cl/windows.cl cl/faces.cl)
embed(vs_embedded_gcmc cl/triple.h cl/site_potentials.h cl/gcmc.h cl/primitives.cl cl/triple.cl
      cl/spline.cl cl/site_energy.cl cl/guest_energy.cl cl/gcmc_moves.cl cl/gcmc.cl)
embed(vs_embedded_walkers cl/triple.h cl/site_potentials.h cl/walkers.h cl/primitives.cl cl/triple.cl
      cl/spline.cl cl/site_energy.cl cl/walkers.cl)
embed(vs_embedded_peak cl/peak.cl)
foreach(name EDI HEU TSC LTN)
    embed(vs_embedded_${name} structures/${name}.cif)
endforeach()
