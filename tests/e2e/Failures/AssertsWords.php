<?php

declare(strict_types=1);

namespace Tests\Failures;

trait AssertsWords
{
    protected function assertSays(string $text, string ...$parts): void
    {
        foreach ($parts as $part) {
            $this->assertStringContainsString($part, (string) preg_replace('/\s+/', ' ', $text));
        }
    }
}
