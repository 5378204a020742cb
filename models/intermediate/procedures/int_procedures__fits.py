from carebench.fits.procedures.schemas import SCHEMA


def model(dbt, session):
    cases = dbt.ref("int_surgical__cases")
    profiles = dbt.ref("int_surgical__profiles")
    codes = dbt.ref("int_procedures__codes")
    further_values = dbt.ref("int_procedures__further_values")
    outcomes = dbt.ref("stg_outcomes")
    predictors = dbt.ref("stg_predictors")
    if not codes.limit(1).fetchall():
        return SCHEMA.empty_table()
    if not cases.limit(1).fetchall():
        from carebench.fits.procedures.vocabulary import words_alone

        return words_alone(codes)

    from carebench.fits.procedures.codes import read_codes
    from carebench.fits.procedures.patients import read_blocks
    from carebench.fits.procedures.results import fit_complexity
    from carebench.fits.surgical.cases import read_cases

    prepared = read_cases(cases, profiles, outcomes, codes)
    factors, labs = read_blocks(prepared, cases, further_values, predictors)
    return fit_complexity(prepared, read_codes(codes), factors, labs)
