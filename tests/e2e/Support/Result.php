<?php

declare(strict_types=1);

namespace Tests\Support;

use RuntimeException;

/** What a command printed, and how it ended. */
abstract class Result
{
    /** 128 plus the signal, if one ended it. */
    public ?int $exitCode = null;

    protected array $command;

    abstract public function output(): string;

    abstract public function errors(): string;

    /** Both streams. */
    public function text(): string
    {
        return $this->output() . $this->errors();
    }

    public function succeeded(): static
    {
        return $this->exitCode === 0
            ? $this
            : throw new RuntimeException("Exit {$this->exitCode}: {$this->describe()}");
    }

    protected function describe(): string
    {
        return implode(' ', $this->command) . "\n" . substr($this->text(), -4000);
    }
}
