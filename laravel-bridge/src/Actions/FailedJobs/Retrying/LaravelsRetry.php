<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use Illuminate\Queue\Console\RetryCommand;
use stdClass;

/** `queue:retry`, for the push alone: it resets the attempts and keeps a driver's options. */
final class LaravelsRetry extends RetryCommand
{
    private mixed $deadline = null;

    /** @param mixed $deadline The job's new `retryUntil`. */
    public function push(stdClass $record, mixed $deadline): void
    {
        $this->deadline = $deadline;
        $this->retryJob($record);
    }

    /**
     * Laravel's would build the job, and load its models, a second time.
     *
     * @param string $payload
     */
    protected function refreshRetryUntil($payload): string
    {
        if ($this->deadline === null && !preg_match('/"retryUntil":(?!null)/', $payload)) {
            return $payload;
        }
        $members = (array) json_decode($payload, true);
        $members['retryUntil'] = $this->deadline;

        return json_encode($members, JSON_THROW_ON_ERROR);
    }
}
