netfit_module(evaluate USES core graph models store engine)
