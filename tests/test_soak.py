"""Short runs of `make soak`."""

import os

import pytest

from soak import assert_level, soak


def test_row_22_memory_and_descriptors_level_off_under_churn():
    # AddressSanitizer would keep what is freed.
    options = os.environ["ASAN_OPTIONS"] + ":quarantine_size_mb=0:malloc_context_size=0"
    assert_level(list(soak(16_000, samples=8, env={"ASAN_OPTIONS": options})), slack_kibibytes=1024)


@pytest.mark.threaded
def test_churn_leaves_the_right_picture():
    assert [sample.transactions for sample in soak(2000, samples=2)] == [1000, 2000]
