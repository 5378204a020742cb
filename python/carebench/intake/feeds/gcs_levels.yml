description: The ACVPU level that each Glasgow Coma Scale total stands for. It is a local choice.
kind: seed
key: [gcs]
columns:
  gcs: {type: integer, required: true, minimum: 3, maximum: 15, description: The total.}
  consciousness:
    type: category
    description: The level that it is scored as.
    required: true
    levels: {alert: [a], confusion: [c], voice: [v], pain: [p], unresponsive: [u]}
