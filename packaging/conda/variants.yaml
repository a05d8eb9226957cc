# glibc 2.28 is that of Red Hat 8, which many clusters run.
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
c_compiler_version: ["14"]
cxx_compiler_version: ["14"]
python: ["3.11"]
