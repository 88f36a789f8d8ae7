<?php

declare(strict_types=1);

namespace Tests\Cures;

use PHPUnit\Framework\Assert;
use Tests\Support\App;

/** The cure of one finding, read as a person reads it. Whatever a test does with it comes out of the printed words. */
final readonly class PrintedCure
{
    private function __construct(
        private App $app,
        public array $finding,
    ) {}

    /** That of a finding of the verdict. */
    public static function of(App $app, string $kind): self
    {
        $found = self::findings($app);

        return new self($app, $found[$kind] ?? Assert::fail("There is no {$kind} in " . json_encode($found)));
    }

    public static function ofDoctor(App $app, string $id): self
    {
        $found = self::faults($app);

        return new self($app, $found[$id] ?? Assert::fail("There is no {$id} in " . json_encode($found)));
    }

    /** The verdict's, by kind. */
    public static function findings(App $app): array
    {
        return array_column(
            json_decode($app->artisan('queen:status', '--json')->output(), true)['findings'],
            null,
            'kind',
        );
    }

    /** The doctor's, by id. */
    public static function faults(App $app): array
    {
        $all = json_decode($app->artisan('queen:doctor', '--json')->output(), true)['findings'];

        return array_column(array_filter($all, static fn($finding) => $finding['level'] !== 'ok'), null, 'id');
    }

    /** What the pattern's first group takes from the cure, or else all that it matches. */
    public function take(string $pattern): string
    {
        Assert::assertSame(1, preg_match($pattern, $this->finding['cure'], $match), $this->finding['cure']);

        return $match[1] ?? $match[0];
    }

    /** The arguments of the printed Artisan command that begins so. */
    public function command(string $name): array
    {
        $line = $this->take(
            '/php artisan (' . preg_quote($name, '/') . '(?: [a-z]+(?= --))?(?: --[\w-]+(?:=[\w:]+)?)*)/',
        );

        return explode(' ', $line);
    }

    /** Runs that command, and gives what it printed. */
    public function run(string $name, string ...$more): string
    {
        return $this->app->artisan(...$this->command($name), ...$more)->succeeded()->text();
    }

    /** Sets the first variable that it names: to the printed value, unless that is left to the reader. */
    public function set(?string $value = null): self
    {
        $name = $this->take('/\b[A-Z]+(?:_[A-Z]+)+\b/');
        $this->app->env([$name => $value ?? $this->take("/{$name}(?:=| to )(\\w+)/")]);

        return $this;
    }

    /** Sees that the finding has gone. */
    public function mended(): void
    {
        array_key_exists('kind', $this->finding)
            ? Assert::assertNull(self::findings($this->app)[$this->finding['kind']] ?? null)
            : Assert::assertNull(self::faults($this->app)[$this->finding['id']] ?? null);
    }
}
