select * from build.settings  -- noqa: AM04
