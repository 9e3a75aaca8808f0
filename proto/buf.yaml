version: v2
lint:
  use:
    - STANDARD
  except:
    # People type these by hand: "goal": "MAXIMIZE", and asktell.v1.Optimizer/Ask.
    - ENUM_VALUE_PREFIX
    - SERVICE_SUFFIX
