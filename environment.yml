# Everything netfit needs, for a machine without apt or root:
#   conda env create -f environment.yml && conda activate netfit
name: netfit
channels:
  - conda-forge
  - nodefaults
dependencies:
  # To build
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - cli11
  - eigen
  - fmt
  - hdf5
  - icu
  - libboost-devel
  - libboost-mpi
  - libhwy
  - libxml2-devel
  - nlopt
  - openmpi
  - rapidjson
  - xxhash
  - yaml-cpp
  - zlib
  # To draw
  - gnuplot
  - graphviz
  # To test
  - catch2
  - h5py
  - networkx
  - numpy
  - pytest
  - pyyaml
