netfit_module(runner USES core graph models data problem study store engine evaluate results methods)
