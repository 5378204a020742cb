"""From providers' counts to each population's fit, its checks and the models beside it."""
