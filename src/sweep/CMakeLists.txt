find_package(Boost REQUIRED CONFIG)
netfit_module(sweep USES core graph models data loss study store engine LIBRARIES Boost::headers)
