description: Providers' names and attributes. A provider elsewhere needs no row here.
kind: lookup
key: [provider_id]
has_attributes: true
columns:
  provider_id:
    description: The provider's id, kept exactly as written.
    required: true
  provider_name:
    description: The name to show.
