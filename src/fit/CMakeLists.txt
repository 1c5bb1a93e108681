find_package(NLopt REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost REQUIRED CONFIG)
find_package(yaml-cpp REQUIRED)
netfit_module(fit USES core graph models data loss study store engine sweep
              LIBRARIES NLopt::nlopt Eigen3::Eigen Boost::headers
                        $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
# The matrices are tiny, and Eigen is slow to optimise.
set_source_files_properties(matrix.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS EIGEN_DONT_VECTORIZE)
