netfit_module(engine USES core)
