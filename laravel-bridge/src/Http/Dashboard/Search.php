<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Illuminate\Support\Str;

/** What someone typed to find a class or a message. Case is ignored, and a path or pasted JSON may stand for a class. */
final readonly class Search
{
    public string $text;

    private string $folded;

    public function __construct(?string $typed)
    {
        $this->text = Str::trim($typed ?? '');
        $this->folded = self::fold($this->text);
    }

    public function isIn(?string ...$texts): bool
    {
        return str_contains(self::fold(implode("\n", $texts)), $this->folded);
    }

    /**
     * The name that was meant, or the text itself if it is none of them.
     *
     * @param array<string> $names
     */
    public function among(array $names): string
    {
        $alike = array_filter($names, fn(string $name): bool => self::fold($name) === $this->folded);

        return in_array($this->text, $alike, true) ? $this->text : array_values($alike)[0] ?? $this->text;
    }

    private static function fold(string $text): string
    {
        return ltrim((string) preg_replace('~[/\\\\]+~', '/', mb_strtolower($text)), '/');
    }
}
