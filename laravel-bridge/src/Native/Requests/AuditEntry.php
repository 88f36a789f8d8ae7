<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** Only the process that acts writes its entry, or once that has died, its host. */
readonly class AuditEntry implements \JsonSerializable
{
    public function __construct(
        public string $action = '',
        public string $by = '',
        public string $subject = '',
        /** Unknown until they have been counted. */
        public ?int $matched = null,
        public int $done = 0,
        public int $skipped = 0,
        /** `running`, `done`, `stopped`, `failed` or `interrupted`. */
        public string $state = '',
        /** @var list<string> */
        public array $notes = [],
        public int $startedAt = 0,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            action: $json['action'] ?? '',
            by: $json['by'] ?? '',
            subject: $json['subject'] ?? '',
            matched: $json['matched'] ?? null,
            done: $json['done'] ?? 0,
            skipped: $json['skipped'] ?? 0,
            state: $json['state'] ?? '',
            notes: $json['notes'] ?? [],
            startedAt: $json['started_at'] ?? 0,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'action' => $this->action,
            'by' => $this->by,
            'subject' => $this->subject,
            'matched' => $this->matched,
            'done' => $this->done,
            'skipped' => $this->skipped,
            'state' => $this->state,
            'notes' => $this->notes,
            'started_at' => $this->startedAt,
        ];
    }
}
