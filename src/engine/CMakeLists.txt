set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's own C++ bindings")
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Boost REQUIRED CONFIG COMPONENTS mpi serialization)
netfit_module(engine USES core LIBRARIES Boost::mpi Boost::serialization MPI::MPI_CXX)
