// Pins, I2C and the LED.
#include "breezy.h"

#define TRANSFER_BYTES 64

// The addresses outside this range are reserved.
#define LOWEST_ADDRESS 0x08
#define HIGHEST_ADDRESS 0x77

static int check_pin(lua_State *L, int index) {
    return script_check_range(L, index, 0, CLAW_PINS - 1);
}

static int read_pin(lua_State *L) {
    bool high = false;
    int pin = check_pin(L, 1);
    script_check_done(L, claw_user_gpio_read(script_vm(L)->call.claw, pin, &high, script_why(L)) == CLAW_OK);
    lua_pushinteger(L, high);
    return 1;
}

static int write_pin(lua_State *L) {
    int pin = check_pin(L, 1);
    bool high = lua_isboolean(L, 2) ? lua_toboolean(L, 2) : script_check_range(L, 2, 0, 1);
    script_check_done(L, claw_user_gpio_write(script_vm(L)->call.claw, pin, high, script_why(L)) == CLAW_OK);
    script_vm(L)->driven_pins |= (uint64_t)1 << pin;
    return 0;
}

// The port cannot let go of an output, and a script must not believe that it has.
static int set_pin_mode(lua_State *L) {
    static const char *const modes[] = {"in", "out", NULL};
    bool input = luaL_checkoption(L, 2, NULL, modes) == 0;
    if (input && (script_vm(L)->driven_pins >> check_pin(L, 1) & 1)) {
        return luaL_error(L, "a pin that has been written stays an output. Write the level that it is to keep.");
    }
    read_pin(L);
    return 0;
}

static int open_bus(lua_State *L) {
    claw_i2c_t bus = {.sda = (uint8_t)check_pin(L, 1), .scl = (uint8_t)check_pin(L, 2)};
    lua_settop(L, 3);
    if (lua_istable(L, 3)) {
        lua_getfield(L, 3, "freq");
        lua_replace(L, 3);
    }
    bus.hz = (uint32_t)script_opt_range(L, 3, 10000, 1000000, 100000);
    script_vm(L)->bus = bus;
    return 0;
}

static int close_bus(lua_State *L) {
    script_vm(L)->bus.hz = 0;
    return 0;
}

// Returns false if nothing answers.
static bool use_bus(lua_State *L, int address, span_t write, uint8_t *read, size_t read_size) {
    script_vm_t *vm = script_vm(L);
    claw_i2c_t transfer = vm->bus;
    if (transfer.hz == 0) {
        luaL_error(L, "call breezy.i2c.open(sda, scl) first");
    }
    transfer.address = (uint8_t)address;
    transfer.write = (const uint8_t *)write.bytes;
    transfer.write_size = write.size;
    transfer.read = read;
    transfer.read_size = read_size;
    claw_status_t status = claw_user_i2c(vm->call.claw, &transfer, script_why(L));
    script_check_done(L, status == CLAW_OK || status == CLAW_ABSENT);
    return status == CLAW_OK;
}

static int scan_bus(lua_State *L) {
    lua_newtable(L);
    for (int address = LOWEST_ADDRESS, count = 0; address <= HIGHEST_ADDRESS; address++) {
        if (use_bus(L, address, span_of(""), NULL, 0)) {
            lua_pushinteger(L, address);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

// Writes to the address at index 1, and then reads.
static int transfer_bytes(lua_State *L, span_t write, int read_size) {
    uint8_t read[TRANSFER_BYTES];
    int address = script_check_range(L, 1, LOWEST_ADDRESS, HIGHEST_ADDRESS);
    if (write.size > TRANSFER_BYTES) {
        return luaL_error(L, "a write has %d bytes at most", TRANSFER_BYTES);
    }
    if (!use_bus(L, address, write, read, (size_t)read_size)) {
        return luaL_error(L, "nothing answers at address %d. breezy.i2c.scan() shows what does.", address);
    }
    lua_pushlstring(L, (const char *)read, (size_t)read_size);
    return read_size > 0;
}

// A number is one byte, and not its digits.
static span_t check_data(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TNUMBER) {
        char byte = (char)script_check_range(L, index, 0, UINT8_MAX);
        lua_pushlstring(L, &byte, 1);
        lua_replace(L, index);
    }
    return script_check_span(L, index);
}

static int read_bus(lua_State *L) {
    return transfer_bytes(L, span_of(""), script_check_range(L, 2, 1, TRANSFER_BYTES));
}

static int write_bus(lua_State *L) {
    return transfer_bytes(L, check_data(L, 2), 0);
}

static int read_register(lua_State *L) {
    return transfer_bytes(L, check_data(L, 2), script_opt_range(L, 3, 1, TRANSFER_BYTES, 1));
}

static int write_register(lua_State *L) {
    check_data(L, 2);
    check_data(L, 3);
    lua_settop(L, 3);
    lua_concat(L, 2);
    return write_bus(L);
}

static int light_led(lua_State *L, const uint8_t rgb[3]) {
    const script_t *script = script_vm(L)->script;
    script_spend(L, SCRIPT_PORT_STEPS);
    if (script->set_led == NULL || !script->set_led(rgb[0], rgb[1], rgb[2])) {
        return luaL_error(L, script->set_led == NULL ? "this device has no LED" : "the LED does not answer");
    }
    return 0;
}

static int fill_led(lua_State *L) {
    uint8_t rgb[3];
    for (int i = 0; i < 3; i++) {
        rgb[i] = (uint8_t)script_check_range(L, i + 1, 0, UINT8_MAX);
    }
    return light_led(L, rgb);
}

static int clear_led(lua_State *L) {
    return light_led(L, (const uint8_t[3]){0});
}

const breezy_function_t breezy_pin[] = {
    {"read", "(pin) -> 0 or 1", read_pin},
    {"write", "(pin, level). The level is 0, 1 or a boolean, and stays after the script.", write_pin},
    {"mode", "(pin, \"in\" or \"out\"). It only checks the pin: one is an input until written, then an output.",
     set_pin_mode},
    {0},
};

const breezy_function_t breezy_i2c[] = {
    {"open", "(sda, scl [, {freq=100000}])", open_bus},
    {"close", "()", close_bus},
    {"scan", "() -> list of addresses", scan_bus},
    {"read", "(address, count) -> data", read_bus},
    {"write", "(address, data). A number, here and below, is one byte.", write_bus},
    {"read_reg", "(address, register [, count]) -> data", read_register},
    {"write_reg", "(address, register, data)", write_register},
    {0},
};

const breezy_function_t breezy_led[] = {
    {"fill", "(red, green, blue). Each is 0 to 255. It shows at once, and stays after the script.", fill_led},
    {"clear", "()", clear_led},
    {0},
};
