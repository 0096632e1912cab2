.PHONY: run test bench

# Plays the shooter, or another cart: make run CART=flappy
CART ?= shooter

run:
	@sh .ci/packages run
	cargo run --release --locked -- run "$(CART)"

test:
	@sh .ci/packages test
	cargo test --locked

bench:
	@sh .ci/packages bench
	cargo bench --locked
