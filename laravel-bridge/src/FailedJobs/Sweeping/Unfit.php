<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Sweeping;

use RuntimeException;

/** This job cannot be retried, and stays among the failed. The message says why, and is the same for like jobs. */
final class Unfit extends RuntimeException {}
