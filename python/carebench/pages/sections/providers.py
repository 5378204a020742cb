"""A page for each provider. Its results are rows of the other sections."""

from carebench.pages.marts import Marts
from carebench.pages.section import Section
from carebench.pages.tables import Table

# Attributes are left out: the feed may hold anything, such as a contact's phone number.
PROVIDERS = """
    select
        row_number() over (order by provider_id) - 1 as provider, provider_id,
        coalesce(provider_name, provider_id) as provider_name
    from (
        select provider_id from provider_estimates
        union select provider_id from provider_points where method = 'supplied'
        union select provider_id from hospital_outcomes
    )
    left join providers using (provider_id)
"""


def define_providers(marts: Marts) -> None:
    """`page_providers`, whose `provider` is the row's place, and stands for it in other tables."""
    marts.define("page_providers", PROVIDERS)


def section(marts: Marts) -> Section | None:
    if not any(map(marts.has_rows, ("provider_estimates", "provider_points", "hospital_outcomes"))):
        return None
    define_providers(marts)
    return Section("providers", "Providers", [Table("providers", "from page_providers")], [])
