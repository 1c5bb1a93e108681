netfit_module(graph USES core)
