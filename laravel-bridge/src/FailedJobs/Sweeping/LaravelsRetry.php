<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Sweeping;

use Illuminate\Contracts\Encryption\DecryptException;
use Illuminate\Database\Eloquent\ModelNotFoundException;
use Illuminate\Queue\Console\RetryCommand;
use stdClass;
use Throwable;

/** `queue:retry`, for the push alone: it resets the attempts, renews `retryUntil` and keeps a driver's options. */
final class LaravelsRetry extends RetryCommand
{
    public function push(stdClass $record): void
    {
        $this->retryJob($record);
    }

    /**
     * This builds the job, which loads its models.
     *
     * @param string $payload
     * @throws Unfit
     */
    protected function refreshRetryUntil($payload): string
    {
        try {
            return parent::refreshRetryUntil($payload);
        } catch (Throwable $fault) {
            throw new Unfit(match (true) {
                $fault instanceof ModelNotFoundException => "Its {$fault->getModel()} no longer exists.",
                $fault instanceof DecryptException => 'It was encrypted with another APP_KEY.',
                // The message could quote an argument.
                default => 'Building the job threw ' . $fault::class . '. queue:retry shows the whole error.',
            });
        }
    }
}
