netfit_module(data USES core graph)
