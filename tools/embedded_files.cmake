# What the library carries as text.
embed(vs_embedded_prelude_cl cl/prelude.cl)
embed(vs_embedded_prelude_cuh cuda/prelude.cuh)
embed(vs_embedded_sphere_grid cl/sphere_grid.h cl/sphere_grid.cl)
embed(vs_embedded_molecule_grid cl/molecule_grid.h cl/molecule_grid.cl)
embed(vs_embedded_peak cl/peak.cl)
foreach(name EDI HEU TSC LTN)
    embed(vs_embedded_${name} structures/${name}.cif)
endforeach()
