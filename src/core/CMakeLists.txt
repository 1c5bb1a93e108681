find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
netfit_module(core)
target_include_directories(netfit_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
