<?php
// Plays attempts to the native listeners without Laravel.

class PlainJob
{
    public bool $failed = false;

    public function __construct(
        public string $payload,
        public string $queue = 'q',
        public string $connection = 'c',
        public int $attempts = 1,
    ) {}

    public function getConnectionName() { return $this->connection; }
    public function getQueue() { return $this->queue; }
    public function getRawBody() { return $this->payload; }
    public function attempts() { return $this->attempts; }
    public function hasFailed() { return $this->failed; }
    public function isReleased() { return false; }
    public function isDeleted() { return true; }
}

function listener(): QueenMonitorListener
{
    static $listener = null;

    return $listener ??= new class extends QueenMonitorListener {};
}

/** Gives the event, for `endJob()`. */
function beginJob(PlainJob $job): object
{
    listener()->started($event = (object) ['job' => $job]);

    return $event;
}

function endJob(object $event, ?Throwable $exception = null): void
{
    [$event->exception, $event->job->failed] = [$exception, $exception !== null];
    $exception === null ? listener()->processed($event) : listener()->failed($event);
}
