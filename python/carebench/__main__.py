from carebench.cli import main

raise SystemExit(main())
