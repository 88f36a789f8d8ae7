<?php

declare(strict_types=1);

// Prints our functions and constants, whether the module or the stub has declared them.

$lines = [];
foreach (preg_grep('/^queen_/', array_merge(...array_values(get_defined_functions()))) as $name) {
    $function = new ReflectionFunction($name);
    $parameters = array_map(
        static fn($parameter) => (
            "{$parameter->getType()} \${$parameter->name}" . ($parameter->isOptional() ? ' = ?' : '')
        ),
        $function->getParameters(),
    );
    $lines[] = "{$name}(" . implode(', ', $parameters) . "): {$function->getReturnType()}";
}
foreach (preg_grep('/^QUEEN_/', array_keys(get_defined_constants())) as $name) {
    $lines[] = "{$name} = " . json_encode(constant($name));
}
sort($lines);

echo implode("\n", $lines);
