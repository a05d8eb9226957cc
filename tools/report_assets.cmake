# What the HTML pages carry. three.js is optional: without it a report has no 3-D view.
find_path(VOIDSCOPE_THREE examples/js/objects/MarchingCubes.js
    PATHS ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES share/javascript/three
    DOC "three.js r111, laid out as in Debian's libjs-three; OFF to leave it out")

if(VOIDSCOPE_THREE)
    # Its interface changes from release to release, and so does its notice.
    file(STRINGS ${VOIDSCOPE_THREE}/build/three.js is_r111 REGEX "REVISION = '111'")
endif()

set(page src/output/page)
if(is_r111)
    set(scene ${page}/three_notice.js ${VOIDSCOPE_THREE}/build/three.min.js
        ${VOIDSCOPE_THREE}/examples/js/controls/TrackballControls.js
        ${VOIDSCOPE_THREE}/examples/js/objects/MarchingCubes.js
        ${page}/surfaces.js ${page}/models.js ${page}/scene.js)
else()
    message(NOTICE "Without three.js r111 (libjs-three), reports will have no 3-D view")
    set(scene ${page}/no_scene.js)
endif()

embed(vs_embedded_page_head ${page}/head.html)
embed(vs_embedded_page_style ${page}/page.css)
embed(vs_embedded_report_body ${page}/report.html)
embed(vs_embedded_report_script ${page}/common.js ${page}/plot.js ${page}/field.js
    ${page}/slices.js ${page}/isotherm.js ${page}/diffusion.js ${page}/figures.js)
embed(vs_embedded_report_scene ${scene})
embed(vs_embedded_bench_body ${page}/bench.html)
embed(vs_embedded_bench_script ${page}/common.js ${page}/plot.js ${page}/bench.js)
embed(vs_embedded_study_body ${page}/study.html)
embed(vs_embedded_study_script ${page}/common.js ${page}/plot.js ${page}/study.js)
