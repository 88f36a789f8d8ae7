<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use RuntimeException;
use Throwable;

/** This job cannot be retried, and stays among the failed. The message says why, and is the same for like jobs. */
final class NotRetryable extends RuntimeException
{
    public static function classGone(string $class): self
    {
        return new self("Its class {$class} no longer exists.");
    }

    /** The application's message is left out, as it could quote an argument. */
    public static function thrownBy(string $what, Throwable $fault): self
    {
        return new self("{$what} threw " . get_debug_type($fault) . '. queue:retry shows the whole error.');
    }
}
