<?php

declare(strict_types=1);

namespace QueenMonitor\Queues;

use Illuminate\Database\QueryException;
use Illuminate\Support\Str;
use Throwable;

/** A queue's figures. Null is unknown. */
final class Measurement
{
    public function __construct(
        public readonly ?int $pending = null,
        public readonly ?int $delayed = null,
        public readonly ?int $running = null,
        public readonly ?int $oldestWaitSeconds = null,
        public readonly ?string $error = null,
    ) {}

    public static function failed(Throwable $fault): self
    {
        // Laravel appends the whole query to the driver's message.
        $cause = $fault instanceof QueryException ? $fault->getPrevious() ?? $fault : $fault;
        $message = (string) preg_replace('~://\S*@~', '://', mb_scrub($cause->getMessage(), 'UTF-8'));

        return new self(error: $message === '' ? $cause::class : Str::limit(Str::squish($message), 300));
    }
}
