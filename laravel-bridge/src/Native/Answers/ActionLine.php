<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class ActionLine implements \JsonSerializable
{
    public function __construct(
        public string $id,
        public string $action,
        public string $by,
        public string $subject,
        public ?int $matched,
        public int $done,
        /** False if its process has fallen silent, and its host has not told how far it got. */
        public bool $doneIsExact,
        public int $skipped,
        /** `running`, `done`, `stopped`, `failed`, or `interrupted` if its process has died or fallen silent. */
        public string $state,
        /** @var list<string> */
        public array $notes,
        public string $startedAt,
        public string $updatedAt,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            id: $json['id'],
            action: $json['action'],
            by: $json['by'],
            subject: $json['subject'],
            matched: $json['matched'] ?? null,
            done: $json['done'],
            doneIsExact: $json['done_is_exact'],
            skipped: $json['skipped'],
            state: $json['state'],
            notes: $json['notes'],
            startedAt: $json['started_at'],
            updatedAt: $json['updated_at'],
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'id' => $this->id,
            'action' => $this->action,
            'by' => $this->by,
            'subject' => $this->subject,
            'matched' => $this->matched,
            'done' => $this->done,
            'done_is_exact' => $this->doneIsExact,
            'skipped' => $this->skipped,
            'state' => $this->state,
            'notes' => $this->notes,
            'started_at' => $this->startedAt,
            'updated_at' => $this->updatedAt,
        ];
    }
}
