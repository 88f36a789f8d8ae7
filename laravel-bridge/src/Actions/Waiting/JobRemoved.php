<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\Waiting;

use RuntimeException;

/** What a batch's callbacks are given for a job that was removed from its queue. */
final class JobRemoved extends RuntimeException {}
