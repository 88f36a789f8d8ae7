<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard;

/** A record under a tag. The official client writes these too, so any field may be missing or of another type. */
final class TaggedJob
{
    /** @param array<string, mixed> $record */
    private function __construct(
        private readonly array $record,
    ) {}

    /** @param array<string, mixed> $record */
    public static function fromRecord(array $record): self
    {
        return new self($record);
    }

    public function text(string $field): ?string
    {
        return is_scalar($this->record[$field] ?? null) ? (string) $this->record[$field] : null;
    }

    public function number(string $field): ?int
    {
        $text = $this->text($field);

        return is_numeric($text) ? (int) $text : null;
    }

    public function outcome(): string
    {
        return $this->text('outcome') ?? ($this->text('status') === 'completed' ? 'processed' : 'failed');
    }

    public function endedAt(): ?int
    {
        $at = strtotime($this->text('at') ?? '');

        return $at === false ? null : $at;
    }
}
