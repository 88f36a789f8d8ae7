<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Pruned> */
final readonly class PruneRequest extends Request
{
    public function __construct(
        public ?string $connection = null,
        public ?string $queue = null,
        public ?string $class = null,
        public bool $dryRun = false,
    ) {}

    public function name(): string
    {
        return 'prune';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\Pruned
    {
        return Answers\Pruned::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'connection' => $this->connection,
            'queue' => $this->queue,
            'class' => $this->class,
            'dry_run' => $this->dryRun,
        ];
    }
}
