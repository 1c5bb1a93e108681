# Each benchmark program is added here.
