<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use RuntimeException;

/** An earlier run pushed this job, and ended or lost its connection before it had removed the failed record. */
final class AlreadyPushed extends RuntimeException
{
    /** @param int $at A little before that push, in seconds by the clock that stamped the payload. */
    public function __construct(
        public readonly int $at,
    ) {
        parent::__construct('It has already been pushed.');
    }
}
