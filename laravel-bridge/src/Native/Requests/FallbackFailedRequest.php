<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<null> */
final readonly class FallbackFailedRequest extends Request
{
    public function __construct(
        public string $connection,
        public string $queue,
        public string $payload,
        public int $runtimeUs,
        /** Empty for a job that called `fail()` without one. */
        public string $exception,
        public string $message,
        /** @var list<int> As [`trace::pack`] made it. */
        public array $stack,
        public int $peakMemory,
    ) {}

    public function name(): string
    {
        return 'fallback_failed';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): null
    {
        return null;
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'payload' => $this->payload,
            'runtime_us' => $this->runtimeUs,
            'exception' => $this->exception,
            'message' => $this->message,
            'stack' => $this->stack,
            'peak_memory' => $this->peakMemory,
        ];
    }
}
