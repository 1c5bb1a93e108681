netfit_module(models USES core graph)
