# Builds with sanitizers, each in a folder of its own. They take too long for every change.

CLANG := -DCMAKE_CXX_COMPILER=clang++-19
ADDRESS := build/address
THREAD := build/thread
CONCURRENT_TESTS := $(SESSION_TESTS),bank:*,console:*,tcp:*,snapshots:*,AMP down:*,simulation:*,gateway:*,runtime:*,subtables:*

.PHONY: address-build test-address test-thread fuzz

address-build: packages-build+test+sanitize
	@$(CONFIGURE) -B $(ADDRESS) $(CLANG) -DTDSIM_SANITIZERS=address,undefined,fuzzer-no-link >/dev/null

test-address: address-build packages-java+python $(VENV)/has-test
	@cmake --build $(ADDRESS) --target all tdsim_tests
	$(ADDRESS)/bin/tdsim_tests
	LSAN_OPTIONS=suppressions=$(CURDIR)/tests/leak_suppressions.txt:print_suppressions=0 \
	  TDSIM=$(ADDRESS)/bin/tdsim $(VENV)/bin/pytest tests/e2e -m 'not needs_release'

test-thread: packages-build+test+sanitize
	@$(CONFIGURE) -B $(THREAD) $(CLANG) -DTDSIM_SANITIZERS=thread >/dev/null
	@cmake --build $(THREAD) --target tdsim_tests
	TSAN_OPTIONS=suppressions=tests/thread_suppressions.txt $(THREAD)/bin/tdsim_tests -tc='$(CONCURRENT_TESTS)'

fuzz: address-build
	@cmake --build $(ADDRESS) --target tdsim_fuzz
	$(PYTHON) tests/fuzz/run.py --build $(ADDRESS) $(FUZZ_OPTIONS)
