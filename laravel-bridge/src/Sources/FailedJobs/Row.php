<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\FailedJobs;

use stdClass;

/** One failed job as its provider keeps it, without the bulk of a long payload. */
final readonly class Row
{
    /** Laravel decodes and encodes a payload several times to retry it. */
    public const MAX_PAYLOAD_CHARACTERS = 10_000_000;

    /**
     * @param int $position It is higher for a job that failed later.
     * @param string $id As `queue:failed` shows it.
     * @param ?string $tail Null if `$head` is the whole payload.
     */
    public function __construct(
        public int $position,
        public string $id,
        public string $connection,
        public string $queue,
        public string $failedAt,
        public string $head,
        public ?string $tail,
        public int $characters,
        public string $exception,
    ) {}

    public function isHuge(): bool
    {
        return $this->characters > self::MAX_PAYLOAD_CHARACTERS;
    }

    /** As a provider's `find()` gives it. */
    public function record(string $payload): stdClass
    {
        return (object) [
            'id' => $this->id,
            'connection' => $this->connection,
            'queue' => $this->queue,
            'payload' => $payload,
            'exception' => $this->exception,
            'failed_at' => $this->failedAt,
        ];
    }
}
