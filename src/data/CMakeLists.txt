find_package(ZLIB REQUIRED)
netfit_module(data USES core graph LIBRARIES ZLIB::ZLIB)
