"""The API's messages, which `generate` writes from `proto/`. `Client.call` sends any of them."""
