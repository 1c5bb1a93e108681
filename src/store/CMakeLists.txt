netfit_module(store USES core)
