<?php

declare(strict_types=1);

namespace Tests\Bridge;

use Illuminate\Console\Command;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\TestCase;
use QueenMonitor\Settings\Schema;
use ReflectionClass;
use Symfony\Component\Finder\Finder;

/** Holds the manual to the code, and to the lists that tests/e2e/Surface holds the running product to. */
final class ManualTest extends TestCase
{
    private const ROOT = __DIR__ . '/../..';

    private const MAX_GUIDE_WORDS = 8000;

    /** Names of other programs, which our source does not spell out. */
    private const FOREIGN_NAMES = [
        'QUEEN_KV_WRITE_RATE',
        'request_terminate_timeout',
        'sched_setattr',
        'APP_NAME',
        'HTTP_PROXY',
        'sentinel_password',
        'sentinel_username',
    ];

    public static function generatedParts(): array
    {
        return [
            'commands' => ['commands.md', self::commandSections(...)],
            'json' => ['json.md', self::jsonSections(...)],
            'events' => ['alerts.md', self::eventTable(...)],
        ];
    }

    /** With WRITE_MANUAL=1 a part that differs is rewritten for review in `git diff`; the test still fails that once. */
    #[DataProvider('generatedParts')]
    public function testAGeneratedPartIsCurrent(string $page, callable $generate): void
    {
        $file = self::ROOT . "/docs/reference/{$page}";
        $written = file_get_contents($file);
        $current = preg_replace_callback(
            '/(<!-- generated: \w+ -->\n).*(<!-- end -->)/s',
            static fn($match) => $match[1] . "\n" . trim($generate()) . "\n\n" . $match[2],
            $written,
            count: $parts,
        );
        if (getenv('WRITE_MANUAL') === '1') {
            file_put_contents($file, $current);
        }

        $this->assertSame(1, $parts);
        $this->assertSame($current, $written, 'Run this test with WRITE_MANUAL=1.');
    }

    public function testEveryCommandIsListedAndNoPageUsesOneOrAFlagThatIsGone(): void
    {
        $flags = [];
        foreach (self::pinned('commands') as $line) {
            $flags[strtok($line, ' ')] = self::found('/--[\w-]+/', $line);
        }
        $gone = [];
        foreach (self::pages() as $page => $text) {
            foreach (self::found('/\bqueen:[a-z][^`#|>\n]*/', $text) as $use) {
                $known = $flags[self::found('/^[\w:-]+/', $use)[0]] ?? null;
                if ($known === null || array_diff(self::found('/ \K--[\w-]+/', $use), $known) !== []) {
                    $gone[] = "{$page}: {$use}";
                }
            }
        }

        $this->assertEqualsCanonicalizing(
            array_keys($flags),
            self::found('/`\Kqueen:[\w-]+/', self::reference('commands')),
        );
        $this->assertSame([], $gone);
    }

    public function testEverySettingIsListedWithItsDefault(): void
    {
        $page = self::reference('settings');
        $rows = [];
        foreach (Schema::SETTINGS as [$variable, , $default]) {
            $shown = $default === null ? 'unset' : '`' . trim(var_export($default, true), "'") . '`';
            $rows[] = "| `{$variable}` | {$shown} |";
        }

        $this->assertEqualsCanonicalizing($rows, self::found('/^\| `QUEEN_\w+` \|.*?\|/m', $page));
        foreach (preg_grep('/ QUEEN_/', self::pinned('settings'), PREG_GREP_INVERT) as $withoutVariable) {
            $this->assertStringContainsString('`' . rtrim(strtok($withoutVariable, ' '), '.0') . '`', $page);
        }
    }

    public function testEveryKindOfAlertIsExplained(): void
    {
        $kinds = self::found('/ = \K\w+/', implode("\n", self::pinned('events')));
        $named = self::found('/`\K\w+(?=`)/', self::reference('findings') . self::reference('alerts'));

        $this->assertNotEmpty($kinds);
        $this->assertSame([], array_diff($kinds, $named));
    }

    public function testEveryRouteIsListed(): void
    {
        $this->assertEqualsCanonicalizing(
            self::found('/^\S+/m', implode("\n", self::pinned('routes'))),
            self::found('/`\K\/queen[^`]*/', self::reference('dashboard') . self::reference('metrics')),
        );
    }

    public function testEveryMetricIsListedWithItsLabels(): void
    {
        foreach (self::pinned('metrics') as $line) {
            preg_match('/^(\w+)\{(.*?)(,le)?\}/', $line, $metric);
            $labels = str_replace(',', ', ', $metric[2]);
            $this->assertNotSame(
                [],
                self::found("/^\\|[^|]*`{$metric[1]}`[^|]*\\| ?{$labels} \\|/m", self::reference('metrics')),
                "The manual lacks {$line}.",
            );
        }
    }

    /** Variables, metrics, JSON keys, and the kinds and causes of findings are all names with an underscore. */
    public function testNoPageUsesANameThatTheCodeLacks(): void
    {
        $source = Finder::create()
            ->files()
            ->in([
                self::ROOT . '/crates/*/src',
                self::ROOT . '/laravel-bridge/{src,config,resources}',
                self::ROOT . '/tests/e2e/Surface/pinned',
            ])
            ->append([self::ROOT . '/config.m4', self::ROOT . '/Makefile.frag']);
        $code = implode("\n", array_map(static fn($file) => file_get_contents((string) $file), [...$source]));
        // Serde writes the variant NoWorker as no_worker.
        $variants = strtolower(preg_replace('/(?<=[a-z])(?=[A-Z])/', '_', $code));
        $known = [...self::found('/\w+/', $code . $variants), ...self::FOREIGN_NAMES];

        $gone = [];
        foreach (self::pages('docs/{guide,reference}') as $page => $text) {
            $names = self::found('/`\K[a-zA-Z0-9]+_\w+(?=`)|\bQUEEN_\w+/', $text);
            $gone[$page] = array_values(array_diff($names, $known));
        }

        $this->assertSame([], array_filter($gone));
    }

    public function testEveryLinkAndAnchorResolves(): void
    {
        $broken = [];
        foreach (self::pages() as $page => $text) {
            foreach (self::found('/\]\(\K(?!https?:)[^)]+/', $text) as $link) {
                [$path, $anchor] = explode('#', $link) + [1 => null];
                $target = self::ROOT . '/' . ($path === '' ? $page : dirname($page) . "/{$path}");
                if (!file_exists($target) || $anchor !== null && !in_array($anchor, self::anchors($target), true)) {
                    $broken[] = "{$page}: {$link}";
                }
            }
        }

        $this->assertSame([], $broken);
    }

    public function testTheGuideCanBeReadInOneSitting(): void
    {
        $this->assertLessThan(self::MAX_GUIDE_WORDS, preg_match_all('/\S+/', implode("\n", self::pages('docs/guide'))));
    }

    private static function commandSections(): string
    {
        $text = '';
        foreach (self::commands() as $name => $command) {
            $definition = $command->getDefinition();
            $noJson = $definition->hasOption('json') ? '' : ' It has no `--json`.';
            $text .= "## `{$name}`\n\n{$command->getDescription()}.{$noJson}\n\n";
            $lines = [];
            foreach ($definition->getArguments() as $argument) {
                $lines[] = self::inputLine(strtoupper($argument->getName()), $argument);
            }
            foreach (array_diff_key($definition->getOptions(), ['json' => true]) as $option) {
                $lines[] = self::inputLine("--{$option->getName()}" . ($option->acceptValue() ? '=' : ''), $option);
            }
            $text .= $lines === [] ? '' : implode('', $lines) . "\n";
        }

        return $text;
    }

    private static function inputLine(string $name, object $input): string
    {
        $usage = is_string($input->getDefault()) ? rtrim($name, '=') . "={$input->getDefault()}" : $name;

        return "- `{$usage}`: " . str_replace('*', '`*`', $input->getDescription()) . "\n";
    }

    /** @return array<string, Command> */
    private static function commands(): array
    {
        $commands = [];
        foreach (glob(self::ROOT . '/laravel-bridge/src/Console/Commands/*.php') as $file) {
            $class = new ReflectionClass('QueenMonitor\Console\Commands\\' . basename($file, '.php'));
            // The check has two names, and is told which one it goes by.
            $command = $class->newInstance(...$class->getShortName() === 'CheckCommand' ? ['queen:check'] : []);
            if (!$command->isHidden()) {
                $commands[$command->getName()] = $command;
            }
        }
        ksort($commands);

        return $commands;
    }

    /** One row for each object. An object with the keys of an earlier one refers to that. */
    private static function jsonSections(): string
    {
        $objects = [];
        foreach (self::pinned('json') as $line) {
            [$run, $path] = explode(': ', $line);
            $command = self::found('/^\S+( --job| list| show)?/', $run)[0];
            $parent = '';
            foreach (explode('.', $path) as $key) {
                $name = rtrim($key, '[]');
                $objects[$command][$parent][$name] = max($key, $objects[$command][$parent][$name] ?? '');
                $parent = ltrim("{$parent}.{$key}", '.');
            }
        }

        [$text, $first] = ['', []];
        foreach ($objects as $command => $rows) {
            $text .= "\n## `{$command}`\n\n| In | Keys |\n|---|---|\n";
            foreach ($rows as $parent => $keys) {
                $list = '`' . implode('`, `', $keys) . '`';
                $shape = implode(',', array_keys($keys));
                $text .=
                    '| ' . ($parent === '' ? 'The answer' : "`{$parent}`") . ' | ' . ($first[$shape] ?? $list) . " |\n";
                if (count($keys) > 5 && $parent !== '') {
                    $first[$shape] ??= "As `{$parent}` of `{$command}`";
                }
            }
        }

        return $text;
    }

    private static function eventTable(): string
    {
        $text = "| Event | Properties |\n|---|---|\n";
        foreach (preg_grep('/\)$/', self::pinned('events')) as $line) {
            $text .= '| `' . strtok($line, '(') . '` | `' . implode('`, `', self::found('/\$\K\w+/', $line)) . "` |\n";
        }

        return $text;
    }

    /** As GitHub makes them from headings. */
    private static function anchors(string $file): array
    {
        $prose = preg_replace(['/^```.*?^```/ms', '/\]\(.*?\)/'], '', file_get_contents($file));

        return array_map(
            static fn($heading) => strtr(strtolower(preg_replace('/[^\w -]/', '', $heading)), ' ', '-'),
            self::found('/^#+ \K.*/m', $prose),
        );
    }

    /** @return array<string, string> Each page's text, by its path in the repository. */
    private static function pages(string $folders = '{.,laravel-bridge,docs/*}'): array
    {
        $pages = [];
        foreach (glob(self::ROOT . "/{$folders}/*.md", GLOB_BRACE) as $file) {
            $pages[substr($file, strlen(self::ROOT) + 1)] = file_get_contents($file);
        }
        self::assertNotEmpty($pages);

        return $pages;
    }

    private static function reference(string $page): string
    {
        return file_get_contents(self::ROOT . "/docs/reference/{$page}.md");
    }

    private static function pinned(string $list): array
    {
        return file(self::ROOT . "/tests/e2e/Surface/pinned/{$list}.txt", FILE_IGNORE_NEW_LINES);
    }

    /** @return list<string> The distinct matches. */
    private static function found(string $pattern, string $text): array
    {
        preg_match_all($pattern, $text, $matches);

        return array_values(array_unique($matches[0]));
    }
}
