<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

/** A record under a tag. The official client writes these too, so any field may be missing or of another type. */
final class RecordedJob
{
    /** @param array<array-key, mixed> $record */
    public function __construct(
        private readonly array $record,
    ) {}

    public function text(string $field): ?string
    {
        return is_scalar($this->record[$field] ?? null) ? (string) $this->record[$field] : null;
    }

    public function number(string $field): ?int
    {
        $text = $this->text($field);

        return is_numeric($text) ? (int) $text : null;
    }

    /** The exception's class, or else what ended the attempt. */
    public function cause(): ?string
    {
        return $this->text('exception') ?? ucfirst(strtr($this->text('cause') ?? '', '_', ' ')) ?: null;
    }

    public function outcome(): string
    {
        return $this->text('outcome') ?? ($this->text('status') === 'completed' ? 'processed' : 'failed');
    }

    /** The record's format has no null runtime, so a killed attempt is stored with 0. */
    public function runtimeMs(): ?int
    {
        return $this->text('cause') === 'killed' ? null : $this->number('runtime_ms');
    }

    public function endedAt(): ?int
    {
        $at = strtotime($this->text('at') ?? '');

        return $at === false ? null : $at;
    }
}
